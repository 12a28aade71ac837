#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. Install only the languages that you accept.
set -euo pipefail
apt-get update
apt-get install -y --no-install-recommends g++ python3 default-jdk-headless
chmod +x "$(dirname "$0")/mazejudge"
