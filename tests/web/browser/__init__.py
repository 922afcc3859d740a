"""The web app in real Chromium. A package, so that its files share one browser, which is closed before other tests."""
