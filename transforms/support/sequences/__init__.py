"""Recurrent cells, decoders and the losses of sequences."""
