"""A package, so that the browsers close when its tests end: Playwright keeps an event loop running until then."""
