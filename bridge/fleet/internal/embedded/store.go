package embedded

// This file lets the broker run without the folder that it was started with.
//
// nats-server's MQTT listener insists on JetStream, and keeps its sessions in five streams on disk. It
// uses streams of those names if they exist, so we make them first, in memory, and remove the folder.
//
// So a full or cleaned $TMPDIR cannot stop a campaign, and a killed campaign leaves no folder behind.
//
// A new nats-server could break it by renaming the streams or adding one. Clients could then not
// connect, or the folder would come back. TestItHoldsNoFileAndKeepsStrangersOut notices both.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

const storePattern = "electsim-broker-%d-"

// newStore makes the folder that the server needs while it starts.
func newStore() (path string, remove func(), err error) {
	removeAbandonedStores()
	path, err = os.MkdirTemp("", fmt.Sprintf(storePattern, os.Getpid()))
	return path, func() { _ = os.RemoveAll(path) }, err
}

// removeAbandonedStores clears up after processes that were killed while their broker started.
func removeAbandonedStores() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		var pid int
		_, err := fmt.Sscanf(entry.Name(), storePattern, &pid)
		if err == nil && pid > 0 && errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}

// keepStateInMemory makes the streams that the MQTT listener would otherwise make on disk.
func keepStateInMemory(s *server.Server) error {
	client, err := nats.Connect("", nats.InProcessServer(s), nats.Timeout(startPatience))
	if err != nil {
		return err
	}
	defer client.Close()
	streams, err := client.JetStream(nats.MaxWait(startPatience))
	if err != nil {
		return err
	}
	for _, stream := range []nats.StreamConfig{
		{Name: "$MQTT_sess", Subjects: []string{"$MQTT.sess.>"}, MaxMsgsPerSubject: 1},
		{Name: "$MQTT_rmsgs", Subjects: []string{"$MQTT.rmsgs.>"}, MaxMsgsPerSubject: 1},
		{Name: "$MQTT_msgs", Subjects: []string{"$MQTT.msgs.>"}, Retention: nats.InterestPolicy},
		{Name: "$MQTT_out", Subjects: []string{"$MQTT.out.>"}, Retention: nats.InterestPolicy},
		{
			Name: "$MQTT_qos2in", Subjects: []string{"$MQTT.qos2.in.>"}, MaxMsgsPerSubject: 1,
			Discard: nats.DiscardNew, DiscardNewPerSubject: true,
		},
	} {
		stream.Storage = nats.MemoryStorage
		if _, err := streams.AddStream(&stream); err != nil {
			return err
		}
	}
	return nil
}
