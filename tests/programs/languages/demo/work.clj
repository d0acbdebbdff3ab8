(ns demo.work
  (:gen-class))

(defrecord Box [size])

(defn square [value]
  (if (= value 3) (throw (IllegalStateException. "three")) (* value value)))

(defn -main []
  (let [lock (Object.)]
    (println (for [value (range 1 6)]
               (locking lock
                 (try (->Box (square value)) (catch IllegalStateException _ -1)))))))
