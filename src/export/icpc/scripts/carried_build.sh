#!/bin/sh
# Unpacks mazejudge, which judges by rules.toml, and fails if this host cannot run it.
set -e
# The copy is executable from the start, since chmod does nothing in some sandboxes.
cp build mazejudge
base64 -d <mazejudge.b64 | gzip -d >mazejudge
rm -f mazejudge.b64
cp rules.toml problem.toml
./mazejudge --version
