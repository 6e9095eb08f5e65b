//! Buildings and what runs between them.

use super::canvas::{Canvas, ring};

fn distant_towers(c: &mut Canvas, nearness: i32, y: i32) {
    let roofs = c.repeat(20, |c, _| format!("V{}h{}", y - c.roll(0..80), c.roll(30..44)));
    c.fill(c.tone(nearness), &format!("M0 400{roofs}V400z"));
}

pub fn harbour(c: &mut Canvas) {
    let sun = c.sky();
    c.hills(c.tone(20), 215, 45);
    c.hills(c.tone(40), 250, 20);
    c.water(268, sun);
    let x = c.roll(470..530);
    c.wash(c.light, &format!("M{x} 139L0 70v110z"));
    c.fill(c.light, &format!("M{} 285l9-135h22l9 135zm12-135v-20h16v20z", x - 20));
    c.fill(c.accent, &format!("M{} 180h26l2 26h-30zm-4 54h34l1 26h-36zm3-103 14-15 14 15z", x - 13));
    c.fill(c.ink, &format!("M{} 306l26-24H600v24zm64-158h32v5h-32z", x - 80));
    let x = c.roll(40..130);
    for i in 0..6 {
        let (colour, height) = (c.bright(), c.roll(1..4) * 13);
        c.rect(colour, x + 62 + i * 29, 312 - height, 27, height);
    }
    c.fill(c.light, &format!("M{} 312v-52h12v-16h12v16h16v52z", x + 14));
    c.dashes(c.ink, 5, "5 3", &format!("M{} 270h32", x + 19));
    c.fill(c.ink, &format!("M{x} 311h236l10-9h32l-30 42H{}z", x + 10));
    c.wash(c.ink, &format!("M{} 344h238l-24 22h-196z", x + 10));
}

pub fn skyline(c: &mut Canvas) {
    c.sky();
    distant_towers(c, 22, 230);
    distant_towers(c, 45, 290);
    for i in 0..7 {
        let (x, y) = (i * 88 + c.roll(-6..12), c.roll(130..310));
        let roof = ["h62", "l62-24v24", "h12v-14h17l2-36 2 36h17v14h12"][c.roll(0..3) as usize];
        let colour = if i == 4 { c.accent } else { c.tone(78 + i % 3 * 10) };
        c.fill(colour, &format!("M{x} 400V{y}{roof}V400z"));
        let windows = c.repeat(3, |c, j| format!("M{} {}V400", x + 15 + j * 16, y + c.roll(1..3) * 15));
        c.dashes(c.horizon, 7, "7 8 7 23 7 8", &windows);
    }
}

pub fn street(c: &mut Canvas) {
    c.sky();
    distant_towers(c, 25, 250);
    for i in 0..5 {
        let (x, y) = (i * 120, c.roll(150..225));
        let roofs = ["l60-50 60 50", "h20v-18h20v-18h40v18h20v18h20", "l16-28h88l16 28"];
        let (roof, wall) = (roofs[c.roll(0..3) as usize], c.bright().mix(c.middle, 25 + i % 2 * 45));
        c.fill(wall, &format!("M{x} 360V{y}{roof}V360z"));
        c.dashes(c.tone(88), 22, "15 17", &format!("M{} {}h80m-80 36h80", x + 20, y + 22));
        c.rect(c.tone(78), x + 14, 306, 92, 50);
        c.dashes(c.light, 14, "10 4", &format!("M{} 303h96", x + 13));
    }
    c.rect(c.tone(25), 0, 354, 600, 46);
    for i in 0..2 {
        let x = 60 + i * 280 + c.roll(0..200);
        c.figure(x, 386, 5);
    }
}

pub fn parliament(c: &mut Canvas) {
    c.sky();
    distant_towers(c, 32, 290);
    let (x, stone) = (c.roll(240..360), c.light.mix(c.horizon, 40));
    c.rect(c.tone(58), x - 230, 250, 460, 100);
    c.dashes(c.horizon, 20, "10 15", &format!("M{} 278h440m-440 38h440", x - 217));
    let crowns = ["v-40a55 62 0 0 1 110 0v40", "h28v-90l27-42 27 42v90h28", "v-30q55-20 55-76q0 56 55 76v30"];
    let crown = crowns[c.roll(0..3) as usize];
    c.fill(c.tone(78), &format!("M{} 210{crown}z", x - 55));
    c.line(c.tone(78), 2, &format!("M{x} 120V48"));
    c.fill(c.accent, &format!("M{x} 48q10-5 19 0t19 0v20q-10 5-19 0t-19 0z"));
    c.rect(c.tone(88), x - 104, 230, 208, 110);
    c.fill(stone, &format!("M{} 240v-12l118-48 118 48v12zm0 92h236v9h14v10h-264v-10h14z", x - 118));
    c.dashes(stone, 94, "14 19", &format!("M{} 286h214", x - 106));
    c.disc(c.accent, x, 212, 10);
    c.rect(c.tone(66), 0, 350, 600, 50);
    for i in 0..3 {
        let x = 40 + i * 190 + c.roll(0..140);
        c.figure(x, 380 + i * 4, 4);
    }
}

pub fn bridge(c: &mut Canvas) {
    let sun = c.sky();
    distant_towers(c, 25, 280);
    c.water(295, sun);
    let (x, top) = (c.roll(130..220), c.roll(70..130));
    for pylon in [x, x + 280] {
        let stays = c.repeat(9, |_, i| format!("M{pylon} {}L{} 268", top + 10, pylon + (i - 4) * 34));
        c.line(c.tone(75), 1, &stays);
        c.fill(c.accent, &format!("M{} {top}h8l7 {}h-22z", pylon - 4, 330 - top));
        c.rect(c.ink, pylon - 20, 326, 40, 12);
    }
    c.dashes(c.light, 7, "16 40 26 70 14 22", "M20 264H600");
    c.rect(c.ink, 0, 267, 600, 10);
}

pub fn railway(c: &mut Canvas) {
    c.sky();
    c.hills(c.tone(22), 230, 60);
    c.hills(c.tone(42), 305, 45);
    let (x, y) = (c.roll(280..500), c.roll(215..260));
    let arches = format!("h-10V{}a40 40 0 0 0-80 0V400h-10", y + 60).repeat(6);
    c.fill(c.tone(80), &format!("M0 {y}H600V400{arches}z"));
    c.fill(c.accent, &format!("M0 {}H{x}q30 2 44 28H0z", y - 31));
    c.dashes(c.light, 9, "14 5 14 5 14 5 14 20", &format!("M{x} {}H0", y - 20));
    c.line(c.ink, 5, &format!("M0 {y}H600"));
    c.hills(c.ink, 378, 28);
}

pub fn stadium(c: &mut Canvas) {
    c.gradient(0, c.high, c.horizon);
    let y = c.roll(130..175);
    c.fill(c.tone(85), &format!("M0 {y}q300 70 600 0V400H0z"));
    for i in 0..4 {
        let colour = c.bright();
        c.dashes(colour, 6, "5 5 5 12 5 4", &format!("M0 {}q300 {} 600 0", y + 16 + i * 21, 66 - i * 14));
    }
    for x in [c.roll(60..140), c.roll(460..540)] {
        c.wash(c.light, &format!("M{x} 60L130 330h340z"));
        c.line(c.ink, 4, &format!("M{x} 70V{}", y + 24));
        c.rect(c.ink, x - 27, 42, 54, 30);
        c.dashes(c.light, 8, "8 4", &format!("M{} 51h44m-44 12h44", x - 22));
    }
    c.rect(c.tone(42), 0, 262, 600, 138);
    let stripes = c.repeat(5, |_, i| format!("M{} 262h60L{} 400h-110z", i * 120, i * 220 - 140));
    c.wash(c.horizon, &stripes);
    c.line(c.light, 2, "M0 272H600M300 272V400M190 328a110 26 0 1 0 0-.1");
    for i in 0..3 {
        let (x, y) = (90 + i * 160 + c.roll(0..100), c.roll(310..380));
        c.figure(x, y, y / 70);
        if i == 1 {
            c.fill(c.accent, &ring(x + 24, y - 5, 6));
        }
    }
}
