"""The app's routes, one blueprint a file. docs/http.md lists them."""
