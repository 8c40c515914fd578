package stream

import "citygen/serve/motion"

func (s *Streamer) Tracer() *motion.Tracer { return s.tracer }
