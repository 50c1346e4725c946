"""The compact span tagger: a LoRA adapter and small heads on the multilingual encoder."""
