//! Looks into an element before it is read. A fault in the XML only ends the search, since the reader
//! reports it when it gets there.

use std::iter;

use crate::text::{Element, Node, Nodes, Syntax};

/// The children of the element whose content starts a text, each with the text from its own content on.
/// The readings in a `rdgGrp` count as children of the element around the group.
pub(super) fn children(content: &str) -> impl Iterator<Item = (Element<'_>, &str)> {
    let mut depth = 0_usize;
    nodes_within(content).filter_map(move |(node, following)| match node {
        Node::Open(element) if element.name != "rdggrp" => {
            let is_child = depth == 0;
            depth += usize::from(!element.is_empty);
            let content = if element.is_empty { "" } else { following };
            is_child.then_some((element, content))
        }
        Node::Close(name) if name != "rdggrp" => {
            depth -= 1;
            None
        }
        _ => None,
    })
}

/// Whether the element whose content starts a text has any letter in it.
pub(super) fn has_letters(content: &str) -> bool {
    let is_lettered = |node| matches!(node, Node::Text(text) if text.contains(char::is_alphabetic));
    nodes_within(content).any(|(node, _)| is_lettered(node))
}

/// The nodes of an element's content, each with the text after it. The element's own end tag has no
/// start in that text, and so ends them as a fault would.
fn nodes_within(content: &str) -> impl Iterator<Item = (Node<'_>, &str)> {
    let mut nodes = Nodes::new(content, Syntax::Xml);
    iter::from_fn(move || nodes.read().ok()?.map(|(node, bytes)| (node, &content[bytes.end..])))
}
