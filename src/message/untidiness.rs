//! The ways in which an input file can be untidy.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Untidiness {
    #[strum(to_string = "are not UTF-8")]
    NotUtf8,
    #[strum(to_string = "begin with a byte order mark")]
    ByteOrderMark,
    #[strum(to_string = "end in blank lines")]
    BlankLines,
    #[strum(to_string = "have CR in their line ends")]
    CarriageReturns,
    #[strum(to_string = "have spaces at line ends")]
    TrailingSpaces,
    #[strum(to_string = "lack a final line end")]
    NoFinalLineEnd,
}
