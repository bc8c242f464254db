"""Views for people: a function's shapes as text or JSON, and a whole run as a web page."""
