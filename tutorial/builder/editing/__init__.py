"""The form for the one open row. Each control names a path in the draft, and the browser applies the edit itself."""
