// Command fakegithub serves the fake GitHub and prints its URL.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/mcpgateway/mcp-gateway/test/fakegithub"
)

func main() {
	fake := fakegithub.New()
	fake.CountOnly = true
	address := flag.String("listen", "127.0.0.1:0", "address to listen on")
	flag.DurationVar(&fake.Latency, "latency", 0, "delay before every reply")
	flag.BoolVar(&fake.Gzip, "gzip", false, "compress seeded replies for clients that accept it")
	flag.BoolVar(&fake.AlwaysModified, "always-modified", false, "give every reply a new ETag, so that none is a 304")
	flag.Parse()

	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal((&http.Server{Handler: fake, ReadHeaderTimeout: 10 * time.Second}).Serve(listener))
}
