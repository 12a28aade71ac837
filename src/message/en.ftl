# All that students read, in Fluent's syntax (projectfluent.org).

verbatim = { $text }
and-more = { $listed } and { $more } more
