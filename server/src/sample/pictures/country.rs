//! Land, sea and sky.

use super::canvas::{Canvas, ring};

pub fn mountains(c: &mut Canvas) {
    c.sky();
    for i in 0..4 {
        let (x, y) = (40 + i * 170 + c.roll(-40..40), c.roll(90..210));
        c.fill(c.tone(30 + i % 2 * 12), &format!("M{x} {y}l70 80 30 14 160 210H{}l190-240z", x - 250));
        c.fill(c.light, &format!("M{x} {y}l42 48-24-9-10 20-16-22-32 6z"));
        c.wash(c.ink, &format!("M{x} {y}l70 80 30 14 160 210H{}l-40-170 20-60z", x + 34));
    }
    c.hills(c.tone(68), 320, 40);
    c.hills(c.tone(85), 365, 20);
    pines(c, 100, 395, 2, 7);
}

fn pines(c: &mut Canvas, nearness: i32, y: i32, size: i32, count: i32) {
    let path = c.repeat(count, |c, i| {
        let (x, u) = (i * 620 / count + c.roll(0..50), size * 4 + c.roll(0..size * 2));
        let (half, tier) = (u / 2, u * 2);
        let (right, left) = (format!("l{u} {tier}h-{half}"), format!("l{u}-{tier}h-{half}"));
        let (top, base) = (y + 6 - tier * 3, 6 * u - 4 * half);
        format!("M{x} {top}{right}{right}l{u} {tier}h-{base}{left}{left}z")
    });
    c.fill(c.tone(nearness), &path);
}

pub fn forest(c: &mut Canvas) {
    c.sky();
    c.hills(c.tone(18), 215, 50);
    for (nearness, y, size, count) in [(38, 275, 2, 11), (65, 330, 3, 7), (95, 392, 5, 4)] {
        c.hills(c.tone(nearness), y - 8, 8);
        pines(c, nearness, y, size, count);
    }
}

pub fn fields(c: &mut Canvas) {
    c.sky();
    c.hills(c.tone(25), 215, 40);
    c.hills(c.tone(50), 250, 25);
    let x = c.roll(280..480);
    c.rect(c.horizon.mix(c.accent, 35), 0, 280, 600, 120);
    let rows = c.repeat(13, |_, i| format!("M{} 280h14L{} 400h-60z", i * 50 - 20, i * 150 - 540));
    c.fill(c.tone(72), &rows);
    c.fill(c.light, &format!("M{x} 281v-34l22-22 22 22h52v34z"));
    c.fill(c.accent, &format!("M{} 225h58l22 24h-58zm-7 56v-22h14v22z", x + 22));
    let trees =
        c.repeat(5, |c, i| format!("M{} 281q-18-22 0-{}q18 36 0 {1}", x - 30 - i * 34, c.roll(50..80)));
    c.fill(c.tone(90), &trees);
}

pub fn sea(c: &mut Canvas) {
    let sun = c.sky();
    c.hills(c.tone(22), 240, 35);
    c.water(250, sun);
    for i in 0..3 {
        let (x, y, u) = (100 + i * 165 + c.roll(-35..35), 270 + i * 36, c.roll(7..10) + i * 5);
        c.fill(c.light, &format!("M{x} {y}v-{}q{} {} {} {0}z", u * 11, u * 4, u * 5, u * 4));
        c.fill(c.accent, &format!("M{} {y}v-{}l-{} {0}z", x - 4, u * 9, u * 4));
        c.fill(c.ink, &format!("M{} {}h{}l-{u} {u}h-{}z", x - u * 5, y + 4, u * 10, u * 7));
    }
}

pub fn turbines(c: &mut Canvas) {
    c.sky();
    c.hills(c.tone(28), 255, 40);
    c.hills(c.tone(50), 295, 35);
    for i in 0..4 {
        let (x, reach) = (70 + i * 135 + c.roll(-25..25), 36 + i * 16 + c.roll(0..14));
        let (y, turn) = (310 - reach * 2, c.roll(0..120));
        let blades = c.repeat(3, |_, blade| {
            let (sin, cos) = f64::from(turn + blade * 120).to_radians().sin_cos();
            let [dx, dy] = [cos, sin].map(|part| (part * f64::from(reach)) as i32);
            format!("M{x} {y}l{} {}L{} {}z", dx / 4 - dy / 8, dy / 4 + dx / 8, x + dx, y + dy)
        });
        c.fill(c.tone(88), &format!("M{} {y}h3l4 260h-11z", x - 1));
        c.fill(c.tone(88), &blades);
        c.disc(c.accent, x, y, 5);
    }
    c.hills(c.tone(70), 340, 25);
    c.hills(c.tone(92), 378, 20);
}

pub fn volcano(c: &mut Canvas) {
    let sun = c.sky();
    let (x, y) = (c.roll(260..400), c.roll(150..185));
    for i in (0..7).rev() {
        let drift = x + i * i * 5 + c.roll(-8..8);
        c.disc(c.light.mix(c.middle, 10 + i * 11), drift, y - 6 - i * 23, 17 + i * 8);
    }
    c.fill(c.tone(72), &format!("M{} 320q190-40 270-{}h60q80 {0} 290 {0}z", x - 300, 320 - y));
    c.wash(c.ink, &format!("M{} {y}h20q80 {1} 290 {1}h-250z", x + 10, 320 - y));
    c.fill(c.accent, &format!("M{} {y}h60l14 22-22-10 8 62-22-54-18 88-2-90-34 16z", x - 30));
    c.water(318, sun);
}

pub fn weather(c: &mut Canvas) {
    c.gradient(0, c.tone(70), c.horizon);
    let rain = c.scatter(46, 110..310, "l-9 24");
    c.line(c.light.mix(c.middle, 25), 1, &rain);
    let x = c.roll(140..420);
    c.fill(c.light, &format!("M{x} 110l-34 92h26l-24 96 68-122h-28l26-66z"));
    for (nearness, y) in [(58, 105), (78, 55)] {
        let cloud = c.repeat(7, |c, i| ring(i * 100, y - c.roll(0..45), c.roll(58..80)));
        c.fill(c.tone(nearness), &cloud);
    }
    for i in 0..4 {
        let (start, crests) = (-c.roll(0..90), "q50 34 90 0".repeat(8));
        c.fill(c.tone(40 + i * 18), &format!("M{start} {}{crests}V400H0z", 292 + i * 26));
        if i == 0 {
            c.fill(c.accent, &format!("M{} 312l92-14-14 36-64 6zm22-2-3-22 30-5 4 23z", 540 - x));
        }
    }
}

pub fn orbit(c: &mut Canvas) {
    c.gradient(0, c.ink, c.tone(82));
    let stars = c.scatter(50, 0..400, "h0");
    c.line(c.light, 2, &stars);
    let (x, y, r) = (c.roll(190..330), c.roll(180..250), c.roll(75..120));
    c.wash(c.middle, &ring(x, y, r + 22));
    c.disc(c.accent, x, y, r);
    let limb = format!("M{x} {}a{r} {r} 0 0 1 0 {1}a{2} {r} 0 0 0 0-{1}", y - r, r * 2, r / 2);
    c.wash(c.ink, &limb);
    let belt =
        format!("M{} {}c-{r} {} {} {} {} -{}", x - r, y + 4, r * 2 / 3, r * 4, -r / 6, r * 2 - 6, r / 3);
    c.line(c.horizon, 7, &belt);
    c.dashes(c.horizon, 1, "2 7", &ring(x, y, r + 110));
    c.disc(c.light, x - r - 98, y - 60, 13);
    let (x, y) = (c.roll(450..520), c.roll(60..130));
    c.dashes(c.horizon, 18, "13 2", &format!("M{} {}l84-42", x - 42, y + 21));
    c.line(c.light, 15, &format!("M{} {}l10 20", x - 5, y - 10));
}
