"""P1's experiment (section 4): two utterances fused, over ten handsets."""
