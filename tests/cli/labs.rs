//! Drivers, projects and the rules of a lab.
