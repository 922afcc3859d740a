"""Each file here adds its commands to `cli.app.app`."""
