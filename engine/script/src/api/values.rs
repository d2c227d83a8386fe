//! The Rust types that a declared function can take, and the errors for anything else.

use glam::Vec3;
use starloom_kinds::EntityId;

use crate::Data;
use crate::sandbox::advice;

/// A type that an argument or an option can have.
pub trait FromData: Sized {
    /// Converts, or says what is wrong in words that follow a name: "must be a number, not nil".
    fn from_data(data: Data) -> Result<Self, String>;
}

#[cold]
fn mismatch(wanted: &str, found: &Data) -> String {
    match found {
        Data::Number(_) | Data::Vector(_) if wanted.contains(&found.kind()[2..]) => {
            format!("must be {wanted}, not {found}")
        }
        _ => format!("must be {wanted}, not {}", found.kind()),
    }
}

macro_rules! scalars {
    ($($target:ty, $wanted:literal, $read:expr;)*) => {$(
        impl FromData for $target {
            #[inline]
            fn from_data(data: Data) -> Result<Self, String> {
                let read: fn(&Data) -> Option<Self> = $read;
                read(&data).ok_or_else(|| mismatch($wanted, &data))
            }
        }
    )*};
}

fn whole<T: TryFrom<i64>>(data: &Data) -> Option<T> {
    let number = data.as_number().filter(|number| number.fract() == 0.0 && number.abs() < 9e15)?;
    T::try_from(number as i64).ok()
}

scalars! {
    bool, "true or false", Data::as_bool;
    f64, "a finite number", |data| data.as_number().filter(|number| number.is_finite());
    f32, "a finite number", |data| data.as_number().map(|number| number as f32).filter(|number| number.is_finite());
    i64, "a whole number", whole;
    u32, "a whole number from 0 to 4294967295", whole;
    u64, "a whole number, 0 or more", whole;
    usize, "a whole number, 0 or more", whole;
    Vec3, "a finite vector", |data| data.as_vector().filter(|vector| vector.is_finite());
    EntityId, "an entity", Data::as_entity;
}

impl FromData for String {
    fn from_data(data: Data) -> Result<Self, String> {
        if let Data::Text(text) = data { Ok(text) } else { Err(mismatch("a string", &data)) }
    }
}

impl FromData for Data {
    #[inline]
    fn from_data(data: Data) -> Result<Self, String> {
        Ok(data)
    }
}

impl<T: FromData> FromData for Option<T> {
    fn from_data(data: Data) -> Result<Self, String> {
        if data.is_nil() { Ok(None) } else { T::from_data(data).map(Some) }
    }
}

impl<T: FromData> FromData for Vec<T> {
    fn from_data(data: Data) -> Result<Self, String> {
        let Data::Table(fields) = data else { return Err(mismatch("a list", &data)) };
        let item = |((key, value), place): ((Data, Data), u32)| match key == place.into() {
            true => T::from_data(value).map_err(|why| format!("has an item {place} that {why}")),
            false => Err(format!("must be a list, but has the key `{key}`")),
        };
        fields.into_iter().zip(1..).map(item).collect()
    }
}

impl Data {
    /// This as any type that an argument can have. The error is in words that follow a name.
    pub fn read<T: FromData>(&self) -> Result<T, String> {
        T::from_data(self.clone())
    }
}

/// All the arguments of a declared function: `()`, one [`FromData`], or a tuple of them.
pub trait Arguments: Sized {
    /// How many there are.
    const COUNT: usize;

    /// Converts the arguments that `argument` gives by place, counted from 1.
    fn take(argument: &impl Fn(usize) -> Result<Data, String>) -> Result<Self, String>;
}

fn take<T: FromData>(argument: &impl Fn(usize) -> Result<Data, String>, place: usize) -> Result<T, String> {
    let data = argument(place).map_err(|why| format!("argument {place}: {why}"))?;
    T::from_data(data).map_err(|why| format!("argument {place} {why}"))
}

impl Arguments for () {
    const COUNT: usize = 0;

    fn take(_: &impl Fn(usize) -> Result<Data, String>) -> Result<Self, String> {
        Ok(())
    }
}

impl<T: FromData> Arguments for T {
    const COUNT: usize = 1;

    fn take(argument: &impl Fn(usize) -> Result<Data, String>) -> Result<Self, String> {
        take(argument, 1)
    }
}

macro_rules! tuples {
    ($(($($name:ident $place:literal)*))*) => {$(
        impl<$($name: FromData),*> Arguments for ($($name,)*) {
            const COUNT: usize = [$($place),*].len();

            fn take(argument: &impl Fn(usize) -> Result<Data, String>) -> Result<Self, String> {
                Ok(($(take::<$name>(argument, $place)?,)*))
            }
        }
    )*};
}

tuples!((A 1) (A 1 B 2) (A 1 B 2 C 3) (A 1 B 2 C 3 D 4) (A 1 B 2 C 3 D 4 E 5) (A 1 B 2 C 3 D 4 E 5 F 6));

/// A table of named options, in which a misspelled name is an error. Nil stands for an empty one.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a>(&'a Data);

impl<'a> Options<'a> {
    /// Checks that `data` has no keys but the `known` ones.
    pub fn new(data: &'a Data, known: &[&str]) -> Result<Self, String> {
        if !data.is_nil() && data.as_table().is_none() {
            return Err(format!("options {}", mismatch("a table", data)));
        }
        let Some((key, _)) = data.fields().find(|(key, _)| !key.as_str().is_some_and(|key| known.contains(&key)))
        else {
            return Ok(Self(data));
        };
        let advice = advice(&key.to_string(), known, &format!("there are `{}`", known.join("`, `")));
        Err(format!("there is no option `{key}`{advice}"))
    }

    /// One option. Ask for an `Option` where it may be left out.
    pub fn get<T: FromData>(&self, name: &str) -> Result<T, String> {
        self.0.get(name).read().map_err(|why| format!("`{name}` {why}"))
    }
}
