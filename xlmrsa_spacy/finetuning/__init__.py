"""Fine-tune a pipeline on a few labels, without forgetting what it knew."""

DEV_SHARE = 0.2
