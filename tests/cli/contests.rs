//! Recipes, subtasks and trust in the jury.
