//! Rooms and still lifes.

use super::canvas::{Canvas, ring};

pub fn lab(c: &mut Canvas) {
    c.gradient(0, c.tone(55), c.tone(82));
    let (x, y) = (c.roll(180..420), c.roll(150..210));
    c.wash(c.horizon, &ring(x, y, 140));
    let cells = c.scatter(6, 30..110, "l16 9v18l-16 9-16-9v-18z");
    c.wash(c.light, &cells);
    c.rect(c.ink, 0, 330, 600, 70);
    let vessels = [
        (
            "m-14-170v70l-48 90q-4 10 8 10h108q12 0 8-10l-48-90v-70",
            "m-36-58-26 48q-4 10 8 10h108q12 0 8-10l-26-48z",
        ),
        ("m-12-200v94a54 54 0 1 0 24 0v-94", "m-53-53a53 53 0 0 0 106 0z"),
        ("m-42-130 6 10V328h72v-118l6-10", "m-36-74h72v73h-72z"),
        ("m-16-220v204a16 16 0 0 0 32 0v-204", "m-16-140v124a16 16 0 0 0 32 0v-124z"),
    ];
    let first = c.roll(0..4);
    for i in 0..4 {
        let (x, colour) = (95 + i * 137, c.bright().mix(c.horizon, 15));
        let (glass, liquid) = vessels[((first + i) % 4) as usize];
        c.fill(colour, &format!("M{x} 328{liquid}"));
        c.line(c.light, 3, &format!("M{x} 328{glass}"));
        let bubbles = c.repeat(4, |c, j| format!("M{} {}h0", x + c.roll(-7..7), 240 - j * 28));
        c.line(colour, 7, &bubbles);
    }
}

pub fn chart(c: &mut Canvas) {
    c.gradient(0, c.light, c.light.mix(c.horizon, 60));
    let x = c.roll(140..460);
    c.disc(c.light.mix(c.high, 35), x, 170, 120);
    c.dashes(c.tone(40), 1, "2 6", "M0 80H600M0 150H600M0 220H600M0 290H600");
    let (mut height, mut trend) = (c.roll(40..90), String::new());
    for i in 0..10 {
        height = (height + c.roll(-30..62)).clamp(30, 250);
        c.rect(c.tone(35 + i * 6), 46 + i * 52, 355 - height, 40, height);
        trend += &format!("{} {} ", 66 + i * 52, 325 - height - c.roll(0..30));
        if i % 3 == 0 {
            c.wash(c.ink, &format!("M{} 355h12v-{height}h-12z", 74 + i * 52));
        }
    }
    c.line(c.accent, 5, &format!("M{trend}"));
    c.rect(c.ink, 0, 355, 600, 45);
}

pub fn circuit(c: &mut Canvas) {
    c.gradient(0, c.tone(68), c.tone(94));
    let (x, y) = (c.roll(200..400), c.roll(160..240));
    c.wash(c.middle, &ring(x, y, 165));
    for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        let (mut traces, mut pads) = (String::new(), String::new());
        for lane in -3..=3 {
            let at = |along: i32, across: i32| {
                format!("{} {}", x + dx * along + dy * across, y + dy * along + dx * across)
            };
            let (bend, spread) = (125 - i32::abs(lane) * 12, lane * 30);
            let turn = bend + i32::abs(lane) * 15;
            let end = at(turn + c.roll(10..60 + 110 * dx * dx), spread);
            traces += &format!("M{} {} {} {end}", at(0, lane * 15), at(bend, lane * 15), at(turn, spread));
            pads += &format!("M{end}h0");
        }
        c.line(c.tone(22), 2, &traces);
        let colour = c.bright().mix(c.light, 20);
        c.line(colour, 11, &pads);
    }
    c.rect(c.ink, x - 64, y - 64, 128, 128);
    c.rect(c.accent, x - 46, y - 46, 92, 92);
    c.dashes(c.light, 14, "14 8", &format!("M{} {}h58m-58 22h58m-58 22h58", x - 29, y - 22));
}

pub fn theatre(c: &mut Canvas) {
    c.gradient(0, c.ink, c.tone(68));
    c.rect(c.tone(52), 0, 290, 600, 110);
    let x = c.roll(240..360);
    for lamp in [c.roll(120..240), c.roll(360..480)] {
        c.wash(c.light, &format!("M{lamp} 0L{} 312h190z", x - 95));
    }
    c.fill(c.horizon, &format!("M{} 312a95 16 0 1 0 0-.1", x - 95));
    for i in 0..c.roll(1..4) {
        c.figure(x + [0, 48, -48][i as usize], 316, 11 - i);
    }
    c.fill(c.accent, "M0 0h170q-10 160-110 230l24 110H0zM600 0H430q10 160 110 230l-24 110h84z");
    let folds = "M40 0q4 140-16 226l6 112M85 0q0 140-48 226M128 0q-6 140-78 226M560 0q-4 140 16 226l-6 112M515 0q0 140 48 226M472 0q6 140 78 226";
    c.line(c.accent.mix(c.ink, 28), 5, folds);
    c.fill(c.accent.mix(c.ink, 40), &format!("M0 0v28{}V0z", "q50 40 100 0".repeat(6)));
    let heads = c.repeat(12, |c, i| ring(22 + i * 51, c.roll(350..364), 15));
    c.fill(c.ink, &heads);
    c.fill(c.ink, &format!("M-4 400v-10{}v10z", "a26 22 0 0 1 51 0".repeat(12)));
}

pub fn gallery(c: &mut Canvas) {
    c.gradient(0, c.tone(25), c.horizon.mix(c.light, 55));
    c.rect(c.tone(58), 0, 315, 600, 85);
    for i in 0..3 {
        let (x, half, tall) = (110 + i * 190, c.roll(50..80), c.roll(55..95));
        c.wash(c.light, &format!("M{x} 0l-100 315h200z"));
        c.rect(c.ink, x - half - 5, 160 - tall, half * 2 + 10, tall * 2 + 10);
        let (ground, shift) = ([c.light, c.high, c.middle][i as usize], c.roll(-18..18));
        c.rect(ground, x - half, 165 - tall, half * 2, tall * 2);
        c.disc([c.accent, c.light, c.horizon][i as usize], x + shift, 148, half / 2);
        let peak = format!("M{} {}l{} -{tall}L{} {1}z", x - half, 165 + tall, half - shift * 2, x + half);
        c.fill([c.tone(75), c.accent, c.tone(88)][i as usize], &peak);
    }
    for x in [c.roll(170..240), c.roll(360..440)] {
        c.figure(x, 372, 12 + x % 4);
    }
}

pub fn library(c: &mut Canvas) {
    c.gradient(0, c.tone(72), c.tone(92));
    for floor in [185, 375] {
        let mut x = c.roll(15..70);
        while x < 545 {
            let (width, height) = (c.roll(30..50), c.roll(95..155));
            let colour = c.bright().mix(c.middle, c.roll(0..45));
            let band = width - 12;
            c.fill(colour, &format!("M{x} {floor}v-{height}h{width}v{height}zm6-22h{band}v-4h-{band}z"));
            x += width + if c.roll(0..6) == 0 { 40 } else { 3 };
        }
        c.rect(c.tone(35), 0, floor, 600, 10);
    }
}
