use super::*;

#[test]
fn a_store_of_the_first_schema_keeps_its_figures_and_receipts_and_has_no_click_through() {
    let mut store = Fixture::open_with("UTC", include_str!("version_1_dump.sql"));
    assert_eq!(store.commit(batch("k3v9x0q2", 0, &["a"]), NOON).unwrap(), Outcome::Repeat);
    let early = Counts { early_impressions: 301, early_prefetches: 3, ..Counts::default() };
    let counts = Counts { impressions: 301, viewable: 2, prefetches: 3, reads: 4, ..early };
    assert_eq!(
        articles(&store.at(NOON), Range::All),
        [Article { id: "a".into(), title: "Kept".into(), counts }]
    );
    assert_eq!(counts.click_through().fraction(), None);

    store.commit(Batch { clicks: vec!["a".into()], ..batch("view", 0, &["a"]) }, NOON).unwrap();
    store.commit(batch("view", 1, &["a"]), NOON).unwrap();
    store.tables.tidy(NOON + HOUR).unwrap();
    for range in [Range::Week, Range::All] {
        let total = store.at(NOON + HOUR).figures(range).unwrap().total;
        assert_eq!((total.impressions, total.click_through().fraction()), (303, Some(0.5)));
    }
}

#[test]
fn a_store_is_migrated_whole_or_not_at_all_and_a_newer_one_is_refused() {
    let mut store = Fixture::open();
    store.commit(batch("view", 0, &["a"]), NOON).unwrap();
    let with = |migration| database::open(&store.path, &[MIGRATIONS, &[migration]].concat(), PAGE_BYTES);
    assert!(with("DELETE FROM stories; SELECT nonsense").is_err());
    assert_eq!(articles(&store.at(NOON), Range::All).len(), 1);

    with("ALTER TABLE stories ADD COLUMN section TEXT").unwrap();
    assert_eq!(store.count("stories WHERE section IS NULL"), 1);
    for refusal in [open_to_write(&store.path).err(), Snapshot::open(&store.path, NOON, TimeZone::UTC).err()]
    {
        assert!(format!("{:#}", refusal.unwrap()).contains("newer version"));
    }
}
