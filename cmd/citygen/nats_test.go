package main

import (
	"log"
	"os"

	"github.com/nats-io/nats-server/v2/server"
)

// natsServer is the command 'nats-server CONFIG', so that tests can kill it as a process.
func natsServer() {
	opts, err := server.ProcessConfigFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	s, err := server.NewServer(opts)
	if err != nil {
		log.Fatal(err)
	}
	s.Start()
	s.WaitForShutdown()
}
