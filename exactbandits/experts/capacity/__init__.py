"""D*, the capacity of the channel whose rows are the policies: searched for in floats, proved in balls."""
