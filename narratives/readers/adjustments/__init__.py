"""What is done with a corpus once it is read: names unified, speech trimmed, labels joined."""
