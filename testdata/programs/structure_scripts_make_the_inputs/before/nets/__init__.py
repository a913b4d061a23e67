from nets.ranker import Ranker
