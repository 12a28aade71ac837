//! Taking the comments out of Markdown, and gathering the images that it shows.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::export::Warnings;
use crate::files;
use crate::text::{Diagnostic, line_at, pattern};

/// Each kind of image, by a sign near its start. A file's name proves nothing.
const IMAGE_KINDS: [ImageKind; 5] = [
    ImageKind::new("png", "image/png", b"\x89PNG"),
    ImageKind::new("jpg", "image/jpeg", b"\xff\xd8\xff"),
    ImageKind::new("gif", "image/gif", b"GIF8"),
    ImageKind::new("webp", "image/webp", b"WEBPVP8"),
    ImageKind::new("svg", "image/svg+xml", b"<svg"),
];

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<!--.*?(?:-->|\z)"));

struct ImageKind {
    extension: &'static str,
    media_type: &'static str,
    sign: &'static [u8],
}

impl ImageKind {
    const fn new(extension: &'static str, media_type: &'static str, sign: &'static [u8]) -> Self {
        ImageKind {
            extension,
            media_type,
            sign,
        }
    }
}

pub struct Image {
    pub name: String,
    pub media_type: &'static str,
    pub content: Vec<u8>,
}

#[derive(Default)]
pub struct Illustrated {
    pub markdown: String,
    pub images: Vec<Image>,
}

pub fn parse(markdown: &str) -> Parser<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    Parser::new_ext(markdown, options)
}

pub fn is_remote(address: &str) -> bool {
    address.starts_with("//") || address.contains("://") || address.starts_with("mailto:")
}

/// Without HTML comments, whatever blocks they span, and without front matter. Line numbers are kept
/// where the text is not changed by that.
pub fn without_comments(markdown: &str) -> String {
    let mut code: Vec<Range<usize>> = Vec::new();
    let mut at = 0;
    for (event, range) in parse(markdown).into_offset_iter() {
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => code.push(range),
            Event::Start(Tag::MetadataBlock(_)) if range.start == 0 => at = range.end,
            _ => {}
        }
    }
    let line_ends = |text: &str| "\n".repeat(text.matches('\n').count());
    let mut kept = line_ends(&markdown[..at]);
    while let Some(comment) = COMMENT.find_at(markdown, at) {
        if let Some(range) = code.iter().find(|range| range.contains(&comment.start())) {
            kept += &markdown[at..range.end];
            at = range.end;
            continue;
        }
        kept += &markdown[at..comment.start()];
        if kept.is_empty() || kept.ends_with('\n') {
            kept += &line_ends(comment.as_str());
        }
        at = comment.end();
    }
    kept + &markdown[at..]
}

/// The text of a first heading of the top level, and all that follows it.
pub fn split_title(markdown: &str) -> (Option<String>, &str) {
    let mut events = parse(markdown).into_offset_iter();
    let Some((
        Event::Start(Tag::Heading {
            level: HeadingLevel::H1,
            ..
        }),
        range,
    )) = events.next()
    else {
        return (None, markdown);
    };
    let title = plain_text(
        events.map(|(event, _)| event),
        TagEnd::Heading(HeadingLevel::H1),
    );
    (Some(title), &markdown[range.end..])
}

fn plain_text<'a>(events: impl Iterator<Item = Event<'a>>, end: TagEnd) -> String {
    let mut plain = String::new();
    for event in events.take_while(|event| *event != Event::End(end)) {
        if let Event::Text(text) | Event::Code(text) | Event::InlineMath(text) = event {
            plain += &text;
        }
    }
    plain
}

/// One place that shows an image.
struct Use {
    range: Range<usize>,
    address: String,
    /// `None` if `range` is the address alone, in an HTML tag.
    description: Option<String>,
}

fn uses_of_images(markdown: &str) -> Vec<Use> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?i)<img\b[^>]*?\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"#)
    });
    let mut uses = Vec::new();
    let mut events = parse(markdown).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => uses.push(Use {
                range,
                address: dest_url.to_string(),
                description: Some(plain_text(
                    events.by_ref().map(|(event, _)| event),
                    TagEnd::Image,
                )),
            }),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let tags = TAG.captures_iter(&markdown[range.clone()]);
                let addresses = tags.filter_map(|tag| tag.iter().skip(1).flatten().next());
                uses.extend(addresses.map(|address| Use {
                    range: range.start + address.start()..range.start + address.end(),
                    address: address.as_str().to_owned(),
                    description: None,
                }));
            }
            _ => {}
        }
    }
    uses
}

/// Reads the images that the statement at `path` shows, and gives them plain names.
pub fn gather_images(markdown: &str, path: &Path, warnings: &mut Warnings) -> Result<Illustrated> {
    let mut gathered = Illustrated::default();
    let mut at = 0;
    for Use {
        range,
        address,
        description,
    } in uses_of_images(markdown)
    {
        let line = line_at(markdown.as_bytes(), range.start);
        let fault = |cause: String| Diagnostic::at(path.display(), line, cause);
        if is_remote(&address) {
            let cause = format!("the image {address} is on the web, so the page only links to it");
            warnings.push(fault(cause).to_string());
            continue;
        }
        if address.starts_with("data:") || range.start < at {
            continue;
        }
        let image = read_image(
            path.parent().unwrap_or(path),
            &address,
            gathered.images.len() + 1,
        )
        .map_err(|cause| fault(format!("{cause:#}")))?;
        gathered.markdown += &markdown[at..range.start];
        gathered.markdown += &match description {
            Some(description) => {
                format!("![{}]({})", description.replace(['[', ']'], ""), image.name)
            }
            None => image.name.clone(),
        };
        gathered.images.push(image);
        at = range.end;
    }
    gathered.markdown += &markdown[at..];
    Ok(gathered)
}

fn read_image(folder: &Path, address: &str, number: usize) -> Result<Image> {
    // LaTeX leaves out the extension.
    let spellings = ["", ".png", ".jpg", ".jpeg"].map(|end| percent_decoded(address) + end);
    let find = |spelling: &String| {
        let mut parts = spelling.split(['/', '\\']);
        parts.try_fold(folder.to_owned(), |path, part| files::child(&path, part))
    };
    let path = spellings.iter().find_map(find);
    let mut content = files::read(&path.with_context(|| format!("there is no image {address}"))?)?;
    let start = &content[..content.len().min(2048)];
    let is_shown = |kind: &&ImageKind| memchr::memmem::find(start, kind.sign).is_some();
    let Some(kind) = IMAGE_KINDS.iter().find(is_shown) else {
        bail!("{address} is no PNG, JPEG, GIF, WebP or SVG image");
    };
    if let Ok(drawing) = str::from_utf8(&content) {
        content = COMMENT.replace_all(drawing, "").into_owned().into_bytes();
    }
    Ok(Image {
        name: format!("figure-{number}.{}", kind.extension),
        media_type: kind.media_type,
        content,
    })
}

fn percent_decoded(address: &str) -> String {
    percent_decode_str(address).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_code_stays() {
        for (written, kept) in [
            ("a <!-- x --> b", "a  b"),
            ("a <!-- x\n\n`y`\n\n--> b", "a  b"),
            ("<!-- x\ny -->\nb", "\n\nb"),
            ("a\n<!-- never closed", "a\n"),
            ("`<!--` a <!-- x -->", "`<!--` a "),
            ("```\n<!-- a -->\n```\n", "```\n<!-- a -->\n```\n"),
            ("---\nseed: 7\n---\nb", "\n\n\nb"),
        ] {
            assert_eq!(without_comments(written), kept);
        }
    }

    #[test]
    fn images_are_found_in_every_spelling() {
        let text = "![a *b*](x.png) [![c][d]](e) <img alt='' src='y z.png'>\n\n<p><IMG\n src=w.png>\n\n[d]: v.png\n\n`![](no)`";
        let found = Vec::from_iter(uses_of_images(text).into_iter().map(|one| one.address));
        assert_eq!(found, ["x.png", "v.png", "y z.png", "w.png"]);
        assert_eq!(percent_decoded("%E5%9B%BE%201%.png"), "图 1%.png");
    }
}
