//! A static report: a scoreboard, and a page for each student and case so that all open quickly.

mod attention;
mod case_page;
mod drawing;
mod evidence;
mod marks;
mod overview;
mod scoreboard;
mod site;
mod statistics;
mod student;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use askama::Template;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::folder::{Folder, Kind, Subject, Turn, Update};
use crate::files;
use crate::outcome::{Report, SubmissionResult};
use case_page::CasePage;
use overview::Overview;
use scoreboard::Scoreboard;
use site::Site;
use student::{Account, Page, Section};

pub static PAGES: Kind = Kind {
    manifest: ".mazejudge-pages",
    prefix: "contestants/",
    suffix: ".html",
    index: Some("index.html"),
    recognise,
};

/// The results of this run, by their keys.
type Graded<'a> = FxHashMap<(&'a str, &'a str), &'a SubmissionResult>;
/// By title, the pages that are to be written, each with what it keeps of the page before it.
type Rewrites = FxHashMap<String, EarlierAccounts>;
/// As HTML, by problem.
type EarlierAccounts = BTreeMap<String, String>;

pub fn write(report: &Report, folder: &Folder) -> Result<()> {
    let turn = folder.take_turn()?;
    let mut overview = Overview::of(report);
    let earlier_files = add_earlier_runs(&mut overview, folder, &turn)?;
    let graded: Graded = report.results.iter().map(|one| (one.key(), one)).collect();
    let rewrites = rewrites(&overview, &graded, &earlier_files, folder)?;
    let titles: Vec<&str> = rewrites.keys().map(String::as_str).collect();
    let update = turn.begin(&titles, &site::case_titles(&overview))?;

    let site = Site::new(&overview, &update);
    write_students(&site, &graded, &rewrites, &update)?;
    write_cases(&site, &update)?;
    let earlier_results = overview.report.results.len() - report.results.len();
    let scoreboard = Scoreboard::new(&site, earlier_results).render()?;
    update.write(Subject::Class, &scoreboard)?;
    update.remember(&overview.into_stored()?)?;
    update.finish()
}

/// Returns the files that those runs left, unless this run covers the whole job.
fn add_earlier_runs(
    overview: &mut Overview,
    folder: &Folder,
    turn: &Turn,
) -> Result<BTreeMap<Subject, PathBuf>> {
    if !folder.keeps_others() && !folder.coverage().omits_problems {
        return Ok(BTreeMap::new());
    }
    let files = turn.earlier_files()?;
    if let Some(mut earlier) = turn.recall().as_deref().and_then(Overview::from_stored) {
        // Someone may have deleted pages to be rid of them.
        let results = &mut earlier.report.results;
        results.retain(|result| files.contains_key(&Subject::contestant(&result.contestant)));
        overview.complete_from(earlier, folder.coverage());
    }
    Ok(files)
}

fn rewrites(
    overview: &Overview,
    graded: &Graded,
    earlier_files: &BTreeMap<Subject, PathBuf>,
    folder: &Folder,
) -> Result<Rewrites> {
    let is_new = |result: &SubmissionResult| graded.contains_key(&result.key());
    let rewrite = |(title, results): (String, &[SubmissionResult])| {
        let mut accounts = EarlierAccounts::new();
        if !results.iter().all(is_new) {
            let page = files::read(&earlier_files[&Subject::contestant(&title)])?;
            let page = String::from_utf8_lossy(&page);
            for result in results.iter().filter(|result| !is_new(result)) {
                let account = student::account_in(&page, &site::anchor_of(&result.problem));
                accounts.extend(account.map(|html| (result.problem.clone(), html.to_owned())));
            }
        }
        Ok((title, accounts))
    };
    let mut pages = site::pages_of(overview);
    if folder.keeps_others() {
        pages.retain(|(_, results)| results.iter().any(is_new));
    }
    pages.into_par_iter().map(rewrite).collect()
}

fn write_students(
    site: &Site,
    graded: &Graded,
    rewrites: &Rewrites,
    update: &Update,
) -> Result<()> {
    let ungraded = site.report.ungraded_by_contestant();
    site.rows.par_iter().try_for_each(|row| {
        let Some(earlier) = rewrites.get(&row.title) else {
            return Ok(());
        };
        let mut sections = Vec::new();
        for result in row.results {
            let problem = site.problem(&result.problem);
            let account = match graded.get(&result.key()) {
                Some(in_full) => Account::new(in_full, problem).render()?,
                None => earlier.get(problem.name).cloned().unwrap_or_default(),
            };
            sections.push(Section {
                problem,
                result,
                account,
            });
        }
        let page = Page {
            site,
            row,
            sections,
            ungraded: ungraded.of(&row.title),
        };
        update.write(Subject::contestant(&row.title), &page.render()?)
    })
}

fn write_cases(site: &Site, update: &Update) -> Result<()> {
    site.problems.par_iter().try_for_each(|problem| {
        let attempts = site.attempts(problem);
        let cases = problem.cases.par_iter().enumerate();
        cases.try_for_each(|(index, case)| {
            let page = CasePage::new(site, problem, &attempts, index);
            update.write(Subject::Case(case.title.clone()), &page.render()?)
        })
    })
}

/// The pages of every release have these marks.
fn recognise(page: &str) -> Option<Subject> {
    if !page.starts_with("<!doctype html>") || !page.contains("--ink: #1c2330") {
        return None;
    }
    if page.contains("<table id=\"scores\">") {
        return Some(Subject::Class);
    }
    let (_, rest) = page.split_once("<title>")?;
    let mut title = rest.split_once("</title>")?.0.to_owned();
    for escaped in ['"', '\'', '<', '>', '&'] {
        title = title.replace(&format!("&#{};", u32::from(escaped)), &escaped.to_string());
    }
    Some(if page.contains("<header id=\"case\">") {
        Subject::Case(title)
    } else {
        Subject::Contestant(title)
    })
}
