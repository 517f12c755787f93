"""The disease network of Dasgupta, Schulz & Gershman (2017): one mechanism, seven biases."""
