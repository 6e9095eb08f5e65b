mod drawing;
mod recording;

use leptos::prelude::*;

use super::Timeline;

#[test]
fn the_server_renders_the_controls_and_an_empty_canvas() {
    let html = Owner::new().with(|| view! { <Timeline /> }.to_html());
    assert!(html.contains("Save trace") && html.contains("<canvas") && !html.contains("style="), "{html}");
}
