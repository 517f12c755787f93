"""What a report says, and the page that it is written on."""
