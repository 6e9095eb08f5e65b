//! An example of each kind of difference that is ignored or kept, and of each tier.

use idlewire_search::{MAX_QUERY_CHARS, Query, Request, Search, Sort, Story};

use crate::{archive, ids, search, story, unindexed};

fn finds(query: &str, title: &str) -> bool {
    let served = archive(&[story(0, title, "")]);
    let total = search(&served, query).total();
    assert_eq!(search(&unindexed(&served), query).total(), total, "{query} in {title}");
    assert_eq!(Query::new(query).highlight(title).is_empty(), total == 0, "{query} in {title}");
    total == 1
}

#[test]
fn spellings_of_one_word_find_each_other() {
    let same = [
        ("ÉTÉ", "ete"),
        ("e\u{301}te\u{301}", "été"),
        ("ΟΔΌΣ", "οδος"),
        ("Ёлка", "елка"),
        ("Wrocław", "wroclaw"),
        ("Bodø", "bodo"),
        ("Đồng", "dong"),
        ("Fußball", "FUSSBALL"),
        ("GROẞ", "gross"),
        ("Œuvre", "oeuvre"),
        ("Ærø", "aero"),
        ("Þórður", "thordur"),
        ("Ħamrun", "hamrun"),
        ("ılık", "ILIK"),
        ("İnegöl", "inegol"),
        ("ﬁnal", "final"),
        ("col·legi", "collegi"),
        ("ＢＢＣ２", "bbc2"),
        ("ﾃﾞｼﾞﾀﾙ", "デジタル"),
        ("テ\u{3099}モ", "デモ"),
        ("葛\u{e0100}飾", "葛飾"),
        ("ニュー・ヨーク", "ニューヨーク"),
        ("مُحَمَّد", "محمد"),
        ("إسلام", "اسلام"),
        ("جمـــيل", "جميل"),
        ("یک", "يك"),
        ("مقهى", "مقهي"),
        ("مدرسة", "مدرسه"),
        ("ﻻ", "لا"),
        ("۱۴۰۵", "1405"),
        ("٢٠", "20"),
        ("שָׁלוֹם", "שלום"),
        ("ארה״ב", "ארה\"ב"),
        ("\u{95b}रा", "ज\u{93c}रा"),
        ("ก\u{e48}\u{e38}", "ก\u{e38}\u{e48}"),
        ("Bahn\u{ad}hof", "bahnhof"),
        ("نمی\u{200c}دانم", "نمیدانم"),
        ("e-mail", "email"),
        ("Paris—Lyon", "paris-lyon"),
        ("F\u{2011}16", "f16"),
        ("2–0", "2-0"),
        ("U.K.", "uk"),
        ("(quay),", "¿quay?"),
        ("O’Neill", "o'neill"),
        ("l´eau", "l`eau"),
        ("‘quay’", "«quay»"),
        ("「東京」。", "東京"),
    ];
    for (one, other) in same {
        assert!(finds(one, other) && finds(other, one), "{one} and {other}");
    }
}

#[test]
fn what_makes_another_word_is_kept() {
    let different = [
        ("ป่า", "ป้า"),
        ("ปา", "ป่า"),
        ("दिन", "दीन"),
        ("पल", "पुल"),
        ("ビル", "ピル"),
        ("カ", "ガ"),
        ("c++", "c"),
        ("r&d", "rd"),
        ("20%", "20"),
        ("$5", "5"),
        ("2.5", "25"),
        ("25", "2.5"),
        ("20", "2-0"),
        ("2-0", "2.0"),
        ("=", "≈"),
        ("京都", "東京、都内"),
        ("京都", "都と京"),
    ];
    for (query, title) in different {
        assert!(!finds(query, title), "{query} in {title}");
    }
}

#[test]
fn a_word_is_found_while_it_is_typed() {
    for (query, title) in
        [("부산 ㅎ", "부산 항만"), ("하", "항만"), ("f-", "F-16"), ("u.", "U.K."), ("駅2", "新駅2030")]
    {
        assert!(finds(query, title), "{query} in {title}");
    }
}

#[test]
fn quotes_make_a_phrase_within_one_field() {
    let stories = [
        story("together", "Night ferry sails", ""),
        story("apart", "Night of the ferry", ""),
        story("reversed", "Ferry night", ""),
        story("across", "At night", "Ferry sails"),
        story("comma", "", "At midnight, ferrymen strike"),
    ];
    for query in ["\"night ferry\"", "„night ferry“", "«night  ferry»", "\"night ferry", "\"night fer"]
    {
        assert_eq!(ids(&search(&archive(&stories), query)), ["together", "comma"], "{query}");
    }
    assert_eq!(ids(&search(&archive(&stories), "strike \"night ferry\"")), ["comma"]);
}

#[test]
fn punctuation_alone_is_blank_and_a_long_query_is_cut() {
    for text in ["", " ", "?!", "\"\"", "…", "- ( ) 。", "\u{200b}"] {
        assert!(Query::new(text).is_blank(), "{text}");
    }
    assert!(!Query::new("%").is_blank());
    assert!(Query::new(&("—".repeat(MAX_QUERY_CHARS) + "a")).is_blank());
}

#[test]
fn whole_words_and_titles_rank_first() {
    let stories = [
        story("inside", "A start", "Party"),
        story("starts summary", "", "Artists"),
        story("starts title", "Artists", ""),
        story("whole summary", "Artists", "Their art."),
        story("dash", "Pop-art", ""),
        story("apostrophe", "Art’s price", ""),
        story("spaceless", "現代Art展", ""),
    ];
    let best =
        ["dash", "apostrophe", "spaceless", "whole summary", "starts title", "starts summary", "inside"];
    assert_eq!(ids(&search(&archive(&stories), "art")), best);
    let newest = Request { text: "art".into(), sort: Sort::Newest, section: None };
    assert_eq!(Search::new(&newest, &archive(&stories)).finish().stories(0..9), stories);
}

#[test]
fn a_break_far_into_a_word_still_counts() {
    for length in [30, 31, 32, 62, 100] {
        let long = "x".repeat(length);
        let stories =
            [story("inside", &format!("{long}art"), ""), story("whole", &format!("{long}-art"), "")];
        assert_eq!(ids(&search(&archive(&stories), "art")), ["whole", "inside"]);
    }
}

#[test]
fn offers_the_twelve_sections_with_most_matches() {
    let in_section = |n: usize| Story { section: format!("s{:02}", n.min(14)), ..story(n, "Quay", "") };
    let sections = search(&archive(&Vec::from_iter((0..17).map(in_section))), "quay").sections();
    assert_eq!((sections.len(), &*sections[0], &*sections[1], &*sections[11]), (12, "s14", "s00", "s10"));
}

#[test]
fn suggests_a_near_spelling_that_has_a_match() {
    let stories = [
        story(1, "Glacier retreats in Zürich study", ""),
        story(2, "Ferry fares rise", ""),
        story(3, "Ferry fires crew", "Fires again in 2031"),
        story(4, "Москва ждёт", ""),
    ];
    let served = archive(&stories);
    for (query, expected) in [
        ("glaicer", Some("glacier")),
        ("Glacier zurik", None),
        ("Glacier zuricj", Some("Glacier zürich")),
        ("glasier retreets", Some("glacier retreats")),
        ("\"fery fares\"", Some("\"ferry fares\"")),
        ("fores rise", Some("fares rise")),
        ("fares crew", Some("fires crew")),
        ("масква", Some("москва")),
        ("glacier ferry", None),
        ("qqqqq", None),
        ("2032", None),
        ("ferry", None),
    ] {
        assert_eq!(search(&served, query).suggestion(), expected, "{query}");
        assert_eq!(search(&unindexed(&served), query).suggestion(), expected, "{query}");
    }
}

#[test]
fn marks_the_text_as_it_is_written() {
    for (query, text, expected) in [
        ("cafe", "Un cafe\u{301}, un CAFÉ", &["cafe\u{301}", "CAFÉ"][..]),
        ("e", "Every eel", &["E"]),
        ("fus", "Fußball", &["Fuß"]),
        ("uk email", "U.K. e-mail", &["U.K", "e-mail"]),
        ("foot ball", "Football", &["Football"]),
        ("\"at sea\"", "At, sea; at home", &["At, sea"]),
        ("京", "京と東京", &["京", "京"]),
        ("デモ", "ﾃﾞﾓ隊", &["ﾃﾞﾓ"]),
    ] {
        let marked: Vec<&str> =
            Query::new(query).highlight(text).into_iter().map(|mark| &text[mark]).collect();
        assert_eq!(marked, expected, "{query}");
    }
}
