package dev.firth.query.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Messages between a parent and its child, over their pipes. Any thread may send, and one receives. */
final class Channel {
    private static final int LONGEST_BLOCK = 512 << 20;

    private final DataInputStream in;
    private final DataOutputStream out;

    Channel(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.out = new DataOutputStream(new BufferedOutputStream(out));
    }

    /** Returns false once the other side is gone. */
    synchronized boolean send(Message message) {
        byte[] fields = Json.write(message.fields()).getBytes(UTF_8);
        try {
            out.writeUTF(message.kind().name());
            out.writeLong(message.id());
            out.writeInt(fields.length);
            out.write(fields);
            out.writeInt(message.body().length);
            out.write(message.body());
            out.flush();
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    /** Null once the other side is gone. */
    @Nullable
    Message receive() {
        try {
            Message.Kind kind = Message.Kind.valueOf(in.readUTF());
            long id = in.readLong();
            return new Message(kind, id, Json.parseObject(new String(block(), UTF_8)), block());
        } catch (IOException | IllegalArgumentException gone) {
            return null;
        }
    }

    private byte[] block() throws IOException {
        int length = in.readInt();
        if (length < 0 || length > LONGEST_BLOCK) {
            throw new IOException("A message of " + length + " bytes");
        }
        byte[] block = new byte[length];
        in.readFully(block);
        return block;
    }
}
