package dev.firth.rows.cluster;

import dev.firth.storage.Secret;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Values as bytes, between processes that run the same jar. It carries records, secrets, collections and whatever is
 * {@code Serializable}, nested in any way. The bytes are never stored.
 */
public final class Wire {
    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            RecordComponent[] components = type.getRecordComponents();
            Method[] accessors =
                    Arrays.stream(components).map(RecordComponent::getAccessor).toArray(Method[]::new);
            AccessibleObject.setAccessible(accessors, true);
            try {
                Constructor<?> constructor = type.getDeclaredConstructor(
                        Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
                constructor.setAccessible(true);
                return new Shape(constructor, accessors);
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException(e);
            }
        }
    };

    private Wire() {}

    public static byte[] write(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new Writer(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot send a " + value.getClass(), e);
        }
        return bytes.toByteArray();
    }

    public static <T> T read(byte[] bytes, Class<T> type) {
        try (ObjectInputStream in = new Reader(bytes)) {
            return type.cast(in.readObject());
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalArgumentException("Cannot receive a " + type, e);
        }
    }

    private record Shape(Constructor<?> constructor, Method[] accessors) {}

    private record Fields(Class<?> type, Object[] values) implements Serializable {}

    private record Revealed(String text) implements Serializable {}

    private static final class Writer extends ObjectOutputStream {
        Writer(ByteArrayOutputStream bytes) throws IOException {
            super(bytes);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object value) throws IOException {
            if (value instanceof Serializable) {
                return value;
            } else if (value instanceof Record) {
                return fields(value);
            } else if (value instanceof Secret secret) {
                return new Revealed(secret.reveal());
            } else if (value instanceof List<?> list) {
                return new ArrayList<>(list);
            } else if (value instanceof Set<?> set) {
                return new LinkedHashSet<>(set);
            }
            return value instanceof Map<?, ?> map ? new LinkedHashMap<>(map) : value;
        }

        private static Fields fields(Object value) throws InvalidObjectException {
            Method[] accessors = SHAPES.get(value.getClass()).accessors;
            Object[] values = new Object[accessors.length];
            try {
                for (int i = 0; i < values.length; i++) {
                    values[i] = accessors[i].invoke(value);
                }
            } catch (ReflectiveOperationException e) {
                throw invalid(value.getClass(), e);
            }
            return new Fields(value.getClass(), values);
        }
    }

    private static final class Reader extends ObjectInputStream {
        Reader(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
            enableResolveObject(true);
        }

        @Override
        protected Object resolveObject(Object value) throws IOException {
            if (value instanceof Fields fields) {
                try {
                    return SHAPES.get(fields.type).constructor.newInstance(fields.values);
                } catch (ReflectiveOperationException e) {
                    throw invalid(fields.type, e);
                }
            }
            return value instanceof Revealed secret ? new Secret(secret.text) : value;
        }
    }

    private static InvalidObjectException invalid(Class<?> type, Exception cause) {
        InvalidObjectException invalid = new InvalidObjectException(type.getName());
        invalid.initCause(cause);
        return invalid;
    }
}
