//! Changes only the text and attributes that differ, so focus, selection and scrolling are left alone.

use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

/// Brings each `data-live` region of the page into line with its namesake in `html`.
pub fn regions(html: &str) -> Result<(), JsValue> {
    let fresh = document().create_element("div")?;
    fresh.set_inner_html(html);
    for region in all(&fresh, "[data-live]")? {
        let name = region.get_attribute("data-live").unwrap_or_default();
        if let Some(shown) = document().query_selector(&format!("[data-live={name}]"))?
            && !would_move_the_focused_link(&shown, &region)?
        {
            patch(&shown, &region)?;
        }
    }
    Ok(())
}

/// A region waits rather than put another story under the keyboard's focus.
fn would_move_the_focused_link(shown: &Element, fresh: &Element) -> Result<bool, JsValue> {
    let Some(focused) = shown.query_selector("a:focus-visible")? else { return Ok(false) };
    let successor = all(shown, "a")?.into_iter().zip(all(fresh, "a")?).find(|(link, _)| *link == focused);
    Ok(successor.is_none_or(|(_, link)| link.get_attribute("href") != focused.get_attribute("href")))
}

fn patch(shown: &Node, fresh: &Node) -> Result<(), JsValue> {
    if shown.is_equal_node(Some(fresh)) {
        return Ok(());
    }
    match (shown.dyn_ref(), fresh.dyn_ref()) {
        (Some(shown), Some(fresh)) => patch_attributes(shown, fresh)?,
        _ => shown.set_node_value(fresh.node_value().as_deref()),
    }
    let (mut old, mut new) = (children(shown).into_iter(), children(fresh).into_iter());
    loop {
        match (old.next(), new.next()) {
            (Some(old), Some(new)) if old.node_name() == new.node_name() => patch(&old, &new)?,
            (Some(old), Some(new)) => _ = shown.replace_child(&new, &old)?,
            (Some(old), None) => _ = shown.remove_child(&old)?,
            (None, Some(new)) => _ = shown.append_child(&new)?,
            (None, None) => return Ok(()),
        }
    }
}

fn patch_attributes(shown: &Element, fresh: &Element) -> Result<(), JsValue> {
    let names = shown.get_attribute_names().concat(&fresh.get_attribute_names());
    for name in names.iter().filter_map(|name| name.as_string()) {
        match fresh.get_attribute(&name) {
            same if same == shown.get_attribute(&name) => {}
            Some(value) => shown.set_attribute(&name, &value)?,
            None => shown.remove_attribute(&name)?,
        }
    }
    Ok(())
}

fn children(node: &Node) -> Vec<Node> {
    std::iter::successors(node.first_child(), Node::next_sibling).collect()
}

fn all(root: &Element, selector: &str) -> Result<Vec<Element>, JsValue> {
    let found = root.query_selector_all(selector)?;
    Ok((0..found.length()).filter_map(|index| found.item(index)).map(JsCast::unchecked_into).collect())
}
