"""What the templates call: a module for each paper, making a page for a coach."""
