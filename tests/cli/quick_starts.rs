//! Each way of saving time, held against the plain way.
