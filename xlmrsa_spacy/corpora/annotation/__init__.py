"""What the exports of annotation tools have in common: labelled spans, by several people."""
