"""What all the layers of fetching share: requests, responses, failures and the state of one fetch."""
