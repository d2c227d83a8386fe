//! Makes documents of what a generator writes, on other threads while it runs on.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use starloom_content::{Generated, Table, Value, Write};
use starloom_kinds::Id;
use starloom_pack::File;
use starloom_script::{Data, WriteCall};

/// Documents are compiled side by side, and again only if they change.
const WRITES_PER_DOCUMENT: usize = 512;

pub(super) struct Writes<'a> {
    pack: Id,
    scope: &'a rayon::Scope<'static>,
    waiting: Vec<(WriteCall, Arc<File>)>,
    started: usize,
    sender: Sender<(usize, Generated)>,
    documents: Documents,
}

/// Each after its number, in the order in which they were finished.
pub(super) struct Documents(Receiver<(usize, Generated)>);

impl<'a> Writes<'a> {
    pub fn new(pack: Id, scope: &'a rayon::Scope<'static>) -> Self {
        let (sender, receiver) = channel();
        Self { pack, scope, waiting: Vec::new(), started: 0, sender, documents: Documents(receiver) }
    }

    /// Takes a call from `file`, unless TOML could not have its fields.
    pub fn push(&mut self, call: WriteCall, file: &Arc<File>) -> Result<(), String> {
        check_table(&call.fields).map_err(|path| match path.as_str() {
            "" => "the fields must be a table with names for its keys".to_owned(),
            path => format!("`{}` must be a list with no gaps, or a table with only names for its keys", &path[1..]),
        })?;
        self.waiting.push((call, file.clone()));
        if self.waiting.len() == WRITES_PER_DOCUMENT {
            self.start_document();
        }
        Ok(())
    }

    pub fn finish(mut self) -> Documents {
        if !self.waiting.is_empty() {
            self.start_document();
        }
        self.documents
    }

    fn start_document(&mut self) {
        let calls = std::mem::replace(&mut self.waiting, Vec::with_capacity(WRITES_PER_DOCUMENT));
        let (pack, number, sender) = (self.pack, self.started, self.sender.clone());
        self.started += 1;
        self.scope.spawn(move |_| {
            let write = |(WriteCall { kind, name, is_patch, fields, at: (_, line) }, file)| Write {
                kind,
                name,
                is_patch,
                fields: table(&fields),
                file,
                line,
            };
            // Nobody listens once the generator has failed.
            _ = sender.send((number, Generated::new(pack, &Vec::from_iter(calls.into_iter().map(write)))));
        });
    }
}

impl Documents {
    /// All that was written, once the scope has ended.
    pub fn collect(self) -> Generated {
        let (mut documents, mut all) = (Vec::from_iter(self.0), Generated::default());
        documents.sort_unstable_by_key(|&(number, _)| number);
        documents.iter().for_each(|(_, document)| all.append(document));
        all
    }
}

fn is_list(data: &Data) -> bool {
    data.fields().next().is_some_and(|(key, _)| key.as_str().is_none()) && data.items().count() == data.fields().count()
}

/// The error is the path, with a dot before each key, of a table that TOML could not have.
fn check_table(table: &Data) -> Result<(), String> {
    table.fields().try_for_each(|(key, data)| {
        let key = key.as_str().ok_or_else(String::new)?;
        check(data).map_err(|inner| format!(".{key}{inner}"))
    })
}

fn check(data: &Data) -> Result<(), String> {
    match data {
        Data::Table(items) if is_list(data) => items.values().try_for_each(check),
        Data::Table(_) => check_table(data),
        Data::Nil | Data::Entity(_) => Err(String::new()),
        _ => Ok(()),
    }
}

fn table(data: &Data) -> Table {
    let mut table = Table::with_capacity(data.fields().count());
    data.fields().for_each(|(key, data)| table.set(Id::from(key.as_str().unwrap_or_default()), value(data)));
    table
}

/// Of data that has passed [`check`].
fn value(data: &Data) -> Value {
    match data {
        Data::Bool(on) => Value::Boolean(*on),
        Data::Number(number) => Value::Number(*number),
        Data::Text(text) => Value::Text(text.as_str().into()),
        Data::Vector(vector) => value(&Data::list(vector.to_array())),
        Data::Table(items) if is_list(data) => Value::List(Arc::new(items.values().map(value).collect())),
        _ => Value::Table(Arc::new(table(data))),
    }
}
