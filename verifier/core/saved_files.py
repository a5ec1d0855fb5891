"""The names of what `--out` saves, for the code that writes it and the code that reads it again."""

JSON, MARKDOWN, HTML = "report.json", "report.md", "report.html"
TRACES, CERTIFICATES, CHECKPOINTS = "traces", "certificates", "checkpoints"
MANIFEST = ".verify-manifest.json"
