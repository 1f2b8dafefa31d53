"""Images: finding and loading their files, and describing their parts."""
