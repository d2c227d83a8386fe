//! The stable names of problems.

use serde::{Deserialize, Serialize};

/// A sort of problem. Users see it in kebab case, as `unknown-field`, and rely on that, so none is ever renamed.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
)]
#[cfg_attr(test, derive(strum::EnumIter))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs, reason = "each is explained by the message that goes with it")]
pub enum Code {
    // Zips, folders and files.
    BrokenLink,
    DamagedZip,
    DuplicateFile,
    Encoding,
    EncryptedZip,
    FileCopy,
    FileNameEncoding,
    FileSpelling,
    LfsPointer,
    Limit,
    LoosePack,
    MisnamedFile,
    MisnamedManifest,
    MisnamedZip,
    MisplacedFile,
    MissingFile,
    NestedPack,
    NestedZip,
    NoManifest,
    NotAZip,
    OutsidePack,
    PossibleCopy,
    #[default]
    Unreadable,
    UnsupportedZip,
    UnusedFile,

    // TOML and manifests.
    CurlyQuote,
    DecimalComma,
    DuplicateKey,
    EngineVersion,
    InvalidField,
    MissingField,
    NewerFormat,
    Syntax,

    // Packs among each other, and the player's choices.
    DamagedProfile,
    DependencyCycle,
    DependencyVersion,
    Disabled,
    DisabledDependency,
    DuplicatePack,
    FailedDependency,
    FormerId,
    HeldBack,
    Incompatible,
    MissingDependency,
    MissingPin,
    OptionalCycle,
    OptionalVersion,
    Settings,
    StaleSetting,

    // Definitions and patches.
    AbsentDependency,
    AbstractReference,
    AmbiguousKind,
    BadId,
    BadKind,
    BadReference,
    BadValue,
    Conflict,
    DuplicateId,
    ExtendsCycle,
    ExtendsTooDeep,
    HiddenKind,
    InvalidResult,
    Misplaced,
    MissingReference,
    PatchSkipped,
    TooManyProblems,
    UndeclaredDependency,
    UnknownField,
    UnknownKind,
    UnknownSetting,
    UnmatchedTag,
    WrongOperator,
    WrongType,

    // Particular kinds.
    ChoiceField,
    EmptyChoice,
    PlacedField,
    PlacedNothing,
    PlacedTwice,
    SharedKey,
    TooManyMounts,
    TooManyPlaced,
    UnknownKey,

    // Assets and translations.
    BadAsset,
    BadReplacement,
    DuplicateMessage,
    MissingAsset,
    UnknownFunction,
    UnknownLanguage,
    UnknownMessage,
    WrongAsset,

    // Scripts and trees.
    AmbiguousNode,
    ScriptError,
    ScriptLog,
    ScriptMemory,
    ScriptNotPlain,
    ScriptSteps,
    ScriptSuspended,
    ScriptSyntax,
    ScriptTime,
    ScriptTimer,
    ScriptTwins,
    StorageNotKept,
    SubtreeCycle,
    TreeTooLarge,
    UnknownNode,
    UnknownParam,
    UnknownSubtree,
    UnscoredNode,

    // Matches and tests.
    LostDefinition,
    NoEffect,
    PackBudget,
    PackSuspended,
    PhysicsReset,
    TestFailed,
    TooManyShots,
    UnknownId,
}

impl Code {
    /// Its name as users see it.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether it says that another pack must be installed or changed, and not that this one is broken.
    pub fn is_unmet_need(self) -> bool {
        matches!(
            self,
            Self::MissingDependency
                | Self::DependencyVersion
                | Self::DisabledDependency
                | Self::FailedDependency
                | Self::Incompatible
        )
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn a_code_is_spelled_alike_in_text_and_in_json() {
        for code in Code::iter() {
            assert_eq!(toml::Value::try_from(code).unwrap().as_str(), Some(code.as_str()));
        }
        assert_eq!(Code::NotAZip.to_string(), "not-a-zip");
    }
}
