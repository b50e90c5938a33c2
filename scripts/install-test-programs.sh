#!/bin/sh
# Installs the programs that the tests drive, where they are missing: Chromium and nginx.
set -eu

has() { command -v "$1" >/dev/null; }
has_chromium() { has chromium || has chromium-browser || has google-chrome; }

if [ "$(id -u)" = 0 ] && [ -f /etc/debian_version ] && ! { has_chromium && has nginx; }; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium nginx-light >/dev/null
fi

has_chromium || python -m playwright install chromium
