//! Finds out whether HTML is cheap to sanitise, by running the tree builder without keeping a tree.
//!
//! Counting tags cannot tell: the builder searches all open elements for many tags, and copies every unclosed
//! `<b>` or `<a>` into each later paragraph, so a few kilobytes can make gigabytes.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, ExpandedName, ParseOpts, QualName, local_name, ns, parse_fragment};

use super::html::{MAX_TAG_SEPARATORS, steps};

const MAX_DEPTH: usize = 200;
/// A look at an element costs 1, and so does each byte of its attributes.
const MAX_COST: usize = 16 << 20;
const NODE_COST: usize = 512;

pub fn is_cheap(html: &str) -> bool {
    let meter = Meter::default();
    let mut parser = parse_fragment(&meter, ParseOpts::default(), div(), Vec::new(), false);
    let mut in_one_tag = 0;
    steps(html).all(|(step, separators)| {
        let before = meter.cost.get();
        parser.process(step.into());
        in_one_tag = if meter.cost.get() == before { in_one_tag + separators } else { 0 };
        meter.cost.get() <= MAX_COST && meter.depth.get() <= MAX_DEPTH && in_one_tag <= MAX_TAG_SEPARATORS
    })
}

fn div() -> QualName {
    QualName::new(None, ns!(html), local_name!("div"))
}

#[derive(Default)]
struct Meter {
    cost: Cell<usize>,
    depth: Cell<usize>,
}

struct Node {
    name: QualName,
    depth: Cell<usize>,
}

type Handle = Rc<Node>;

impl Meter {
    fn charge(&self, cost: usize) {
        self.cost.set(self.cost.get() + cost);
    }

    fn node(&self, name: QualName, attributes: &[Attribute]) -> Handle {
        let size = |attribute: &Attribute| size_of::<Attribute>() + attribute.value.len();
        self.charge(NODE_COST + attributes.iter().map(size).sum::<usize>());
        Rc::new(Node { name, depth: Cell::new(0) })
    }
}

impl TreeSink for &Meter {
    type Handle = Handle;
    type Output = ();
    type ElemName<'a>
        = ExpandedName<'a>
    where
        Self: 'a;

    fn elem_name<'a>(&'a self, element: &'a Handle) -> ExpandedName<'a> {
        self.charge(1);
        element.name.expanded()
    }

    fn same_node(&self, one: &Handle, other: &Handle) -> bool {
        self.charge(1);
        Rc::ptr_eq(one, other)
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> Handle {
        self.node(name, &attributes)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.charge(1);
        if let NodeOrText::AppendNode(child) = child {
            child.depth.set(parent.depth.get() + 1);
            self.depth.set(self.depth.get().max(child.depth.get()));
        }
    }

    fn append_based_on_parent_node(&self, table: &Handle, _: &Handle, child: NodeOrText<Handle>) {
        self.append_before_sibling(table, child);
    }

    fn append_before_sibling(&self, sibling: &Handle, node: NodeOrText<Handle>) {
        // A real tree searches for the sibling.
        self.charge(NODE_COST);
        self.append(sibling, node);
    }

    fn add_attrs_if_missing(&self, _: &Handle, attributes: Vec<Attribute>) {
        // A real tree compares them with all that the element has.
        self.charge(8 * NODE_COST * (1 + attributes.len()));
    }

    fn get_document(&self) -> Handle {
        self.node(div(), &[])
    }

    fn create_comment(&self, _: StrTendril) -> Handle {
        self.node(div(), &[])
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Handle {
        self.node(div(), &[])
    }

    fn get_template_contents(&self, template: &Handle) -> Handle {
        Rc::clone(template)
    }

    fn finish(self) {}
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn remove_from_parent(&self, _: &Handle) {}
    fn reparent_children(&self, _: &Handle, _: &Handle) {}
}
