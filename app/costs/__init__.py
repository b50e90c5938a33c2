"""What work will take, estimated from its sizes before any of it is done."""
