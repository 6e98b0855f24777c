package dev.firth.bench.reference;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Delays each call, and notes its path. {@code /calls} gives those since it was last asked, one a line. */
final class SlowCalls extends HttpFilter {
    private static final long serialVersionUID = 1;

    private final long delayMillis;
    private final transient Queue<String> paths = new ConcurrentLinkedQueue<>();

    SlowCalls(long delayMillis) {
        this.delayMillis = delayMillis;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getRequestURI().equals("/calls")) {
            for (String path = paths.poll(); path != null; path = paths.poll()) {
                response.getWriter().println(path);
            }
            return;
        }
        paths.add(request.getRequestURI());
        try {
            Thread.sleep(delayMillis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ServletException(e);
        }
        chain.doFilter(request, response);
    }
}
