"""`make report`: runs the lessons, and draws their saved JSON on one page."""
