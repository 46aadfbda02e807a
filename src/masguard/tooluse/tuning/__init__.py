"""LoRA tuning on chats, for `masguard tools tune`. Only `training` needs the `train` extra."""
