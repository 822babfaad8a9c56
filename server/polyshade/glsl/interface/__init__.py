"""What a checked shader shows to other stages and to the host, as plain records that hold no trees."""
